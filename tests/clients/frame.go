// What the client code takes for granted.
package frame

import (
	"log"
	"math"
	"math/rand"
	"os"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"
)

type Inbox interface {
	Add(string)
	Has(string) bool
	AddIfNew(string) bool
}

var (
	ch               *amqp.Channel
	currentChannel   func() *amqp.Channel
	inbox            Inbox
	inboxOf          func(string) Inbox
	work             func(any)
	callOtherService func()
	transaction      func(func())
	insertIfNew      func(string, string) bool
	kind             func([]byte) string
	timesRejected    func(amqp.Delivery) int64
	header           func(amqp.Delivery, string) int64
	copyHeaders      func(amqp.Delivery, amqp.Table) amqp.Table
	countIf          func([]amqp.Delivery, func(amqp.Delivery) bool) int
	ageInSeconds     func(amqp.Delivery) float64
	insertOutboxRow  func(string, amqp.Delivery)
	subscribeAfter   func(time.Duration)
	awaitConfirm     func(*amqp.Channel)
	_                = []any{log.Print, math.Pow, rand.Float64, os.Exit, time.Sleep}
)

// CODE

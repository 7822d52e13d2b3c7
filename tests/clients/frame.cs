// What the client code takes for granted.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using RabbitMQ.Client;
using RabbitMQ.Client.Events;

interface IInbox { void Add(string id); bool Has(string id); bool AddIfNew(string id); }

class All {
    IChannel ch;
    IInbox inbox;
    Func<IChannel> CurrentChannel;
    Func<string, IInbox> InboxOf;
    Func<object, Task> Work;
    Func<Task> CallOtherService;
    Func<Func<Task>, Task> Transaction;
    Func<string, string, bool> InsertIfNew;
    Func<ReadOnlyMemory<byte>, string> Kind;
    Func<BasicDeliverEventArgs, BasicDeliverEventArgs> Copy;
    Func<BasicDeliverEventArgs, long> TimesRejected;
    Func<BasicDeliverEventArgs, string, long> Header;
    Func<BasicDeliverEventArgs, Dictionary<string, object>, Dictionary<string, object>> CopyHeaders;
    Func<BasicDeliverEventArgs, double> AgeInSeconds;
    Action<string, BasicDeliverEventArgs> InsertOutboxRow;
    Action<TimeSpan> SubscribeAfter;
// CODE
}

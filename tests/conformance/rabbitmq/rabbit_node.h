/* A throw-away RabbitMQ on loopback, with all its files in a temporary folder. It uses the
 * rabbitmq-server, rabbitmqctl and epmd that are on the PATH. A function that returns false has
 * said why on standard error. */
#pragma once

#include <sys/types.h>

#include "wire/testcase.h"

typedef struct {
    char folder[256];
    uint16_t port;
    pid_t port_mapper;
    pid_t node; /* the leader of its process group; 0 while it is stopped */
    Micros tick_us;
    bool alarm_on;
} RabbitNode;

/* There is one at a time, since it is configured through the environment. It is also stopped if the
 * program exits or is interrupted. */
bool rabbit_start(RabbitNode *server, Micros tick_us);
void rabbit_destroy(RabbitNode *server);

void rabbit_stop(RabbitNode *server, bool clean);
bool rabbit_resume(RabbitNode *server);
bool rabbit_alarm(RabbitNode *server, bool on);

/* A vhost, with the exchanges, queues, bindings and policies of a definitions export, or NULL. */
typedef struct {
    const char *name;
    const Json *definitions;
} Vhost;

bool rabbit_add_vhosts(const RabbitNode *server, const Vhost *vhosts, uint32_t count);

/* The system picks them, all at once so that they differ. */
bool find_free_ports(uint16_t ports[3]);

Micros clock_now_us(void);
void sleep_for(Micros time_us);

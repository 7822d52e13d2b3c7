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
} Server;

/* There is one at a time, since it is configured through the environment. It is also stopped if the
 * program exits or is interrupted. */
bool server_start(Server *server, Micros tick_us);
void server_destroy(Server *server);

void server_stop(Server *server, bool clean);
bool server_resume(Server *server);
bool server_alarm(Server *server, bool on);

/* A vhost, with the exchanges, queues, bindings and policies of a definitions export, or NULL. */
typedef struct {
    const char *name;
    const Json *definitions;
} Vhost;

bool server_add_vhosts(const Server *server, const Vhost *vhosts, uint32_t count);

Micros clock_now_us(void);
void sleep_for(Micros time_us);

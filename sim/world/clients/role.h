/* Names that a client and its two roles need of each other. They are defined in client.h. */
#pragma once

typedef struct Client Client;
typedef struct ClientRole ClientRole;

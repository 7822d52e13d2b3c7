/* The last part of a layout: the curve of each wire, between cards that have their places. */
#pragma once

#include "scene/layout.h"

void route_wires(Layout *layout);

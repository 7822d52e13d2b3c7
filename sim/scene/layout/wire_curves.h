/* The last part of a layout: the curve of each wire, between cards that have their places. */
#pragma once

#include "scene/layout/layout.h"

void layout_wire_curves(Layout *layout);

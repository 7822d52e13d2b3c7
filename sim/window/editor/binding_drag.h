/* Dragging from an exchange to a queue on the sandbox's stage, which binds them. */
#pragma once

#include "window/editor/editor.h"

typedef struct {
    bool active;         /* the pointer is held, and has left the exchange */
    const Region *queue; /* under the pointer, or NULL */
    Action drop;         /* what letting go does; may be none */
} BindingDrag;

BindingDrag binding_drag_of(const Editor *editor);

/* Adds the binding, and opens its form. */
void editor_bind(Editor *editor, NodeId exchange, QueueId queue);

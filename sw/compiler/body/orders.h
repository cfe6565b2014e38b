// orders.h: gives the graph of an unrolled body the order that its accesses must keep.
#pragma once
#include "compiler/body/dependences.h"
#include "compiler/body/select.h"

// `most_trips` is 0 if unknown. Returns false if an exit needs a load that must follow a store.
bool orders_add(Selection *selection, const Body *body, const Dependences *dependences,
                unsigned most_trips);

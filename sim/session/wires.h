// wires.h: connects a run's UART to the standard streams, and shows its GPIO pins on stderr.
#pragma once
#include "sim/session/run.h"

void wires_connect_uart(Run *run);

// `inputs` are the levels of the pins that the program does not drive.
void wires_connect_gpio(Run *run, uint32_t inputs);

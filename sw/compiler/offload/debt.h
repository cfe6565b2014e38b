// debt.h: a loop that ends on its data may end before the array has repaid its start. Each such
// loop keeps an account of the cycles that the array has lost, less those that it has won. While
// that shows a debt, the core runs the loop, and writes off one cycle each time.
#pragma once
#include "compiler/offload/gates.h"

// Adds the gate, and returns the account.
LLVMValueRef debt_require_none(Gates *gates);
// After the wait, books a start in which the array completed `trips`.
void debt_settle(const Gates *gates, LLVMValueRef debt, LLVMValueRef trips);

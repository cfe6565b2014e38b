// debug_check.h: the checker's work while a debugger is in charge. The model takes over what the
// debugger changes, and what the debugger is shown is compared with the model.
#pragma once
#include "sim/checker/checker.h"

// For a record of a halt, or of an instruction that the debug module had the core execute.
void debug_check_retirement(Checker *checker, const RtlRetirement *seen);

// When the core resumes or starts again, perhaps with other code.
void debug_check_resume(Checker *checker);
void debug_check_restart(Checker *checker);

// promote.h: keeps a variable that every trip stores, such as `c[i][j]` in a matrix product, in a
// register. LLVM could not, for want of the checks. Each row loads it once and stores it once.
#pragma once
#include "compiler/body/dependences.h"

Body *promote_variables(Body *body, const Dependences *dependences);

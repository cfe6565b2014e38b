// masks.h: conditions side by side, each as a lane of all ones or of zeros.
#pragma once
#include "compiler/pack/packer.h"

Expr *masks_word(Packer *packer, const Lanes *conditions);

Expr *masks_choose(Packer *packer, Expr *mask, Expr *if_true, Expr *if_false);

// version.h: the release. The Makefile reads it too.
#pragma once

#define TREFOIL_VERSION "0.1.0"

// jam.h: runs several rows of a nest side by side, so that they share what they all load, and so
// that a walk down a column finds neighbouring words in other banks.
#pragma once
#include "compiler/body/dependences.h"

// True if each row only reduces to its own place in memory, and the rows have a load in common
// or walk down neighbouring columns.
bool jam_suits(const Body *body, const Dependences *dependences);

// Returns a body whose row does the work of `factor` rows, and lowers *rows to match.
Body *jam(const Body *body, const Dependences *dependences, unsigned factor, Term *rows);

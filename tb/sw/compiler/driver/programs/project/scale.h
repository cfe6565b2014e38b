#pragma once

void scale(int *values, int count, int factor);

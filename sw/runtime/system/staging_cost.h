// staging_cost.h: whether a plan is faster than leaving a loop's data to the cache, or to the bus.
#pragma once
#include "runtime/system/staging_plan.h"

bool __rt_staging_pays(const StagingPlan *plan, const StagedLoop *loop);

// scratch_job.h: work whose temporary files are removed however it ends.
#pragma once

typedef int ScratchJob(void *context, const char *directory);

// Calls `job` in a child process, with an empty directory, and returns its result, or -1 with errno
// set if it could not be started. If a signal ends the job, the directory is removed and the same
// signal ends the caller.
int scratch_job_run(ScratchJob *job, void *context);

/* What `train` prints. */
#pragma once

#include "report/sheet.h"
#include "study/train.h"

Status trained_write(const Trained *trained, Format format, bool timing, bool styled, FILE *stream,
                     Error *error);

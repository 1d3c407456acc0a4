// SPDX-License-Identifier: GPL-2.0
/* The tests have their own copy of the pure code, so that pmactr exports nothing. */
#include <linux/module.h>

#include "pma/clearing.c"
#include "pma/counters.c"
#include "pma/cycle.c"
#include "pma/quirks.c"
#include "pma/tally.c"
#include "pma/wire.c"

MODULE_DESCRIPTION("KUnit tests for pmactr");
MODULE_LICENSE("GPL");

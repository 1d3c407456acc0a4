# SPDX-License-Identifier: GPL-2.0
# The command under ASan and UBSan, against a stand-in for the module.
# "make run" runs all tests, or those whose names contain a word of ONLY=.

TOP := $(abspath ../../../../../..)
TOOLS := $(TOP)/tools/pmactr
# Only the command line sets this. In the environment it is the jobs' pattern of "make check".
ONLY :=
O ?= $(TOP)/build/native
OUT := $(abspath $(O))/command

SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
OBJECTS := $(patsubst $(TOOLS)/%.c,$(OUT)/real/%.o,$(wildcard $(TOOLS)/*.c $(TOOLS)/*/*.c))
LIBRARIES := $(shell sed -n 's/^LIBRARIES := //p' $(TOOLS)/Makefile)
# What the three fake_*.c replace.
WRAPPED := $(addprefix mnl_socket_,open2 close bind setsockopt get_portid sendto recvfrom) \
	   ioctl clock_gettime nanosleep poll g_file_get_contents rename statfs sqlite3_open_v2

.PHONY: all run bench

all:
	+$(MAKE) -C $(TOOLS) O=$(OUT)/real CFLAGS='$(SANITIZE)' LDFLAGS='$(SANITIZE)'
	$(CC) -Wall -Wextra -Wno-unused-parameter $(SANITIZE) $(WRAPPED:%=-Wl,--wrap=%) \
		fake_socket.c fake_clock.c fake_disk.c $(OBJECTS) \
		$(shell pkg-config --cflags --libs $(LIBRARIES)) -o $(OUT)/pmactr

run: all
	@PATH="$(OUT):$$PATH" ./run.py $(ONLY)

# Give this SANITIZE=-O2 and a folder of its own.
bench: all
	@PATH="$(OUT):$$PATH" ./bench_history.py

/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_STORE_ARCHIVE_H
#define PMACTR_STORE_ARCHIVE_H

#include <signal.h>
#include <stdio.h>

struct archive {
	char name[64];		/* of the directory in it */
	char path[80];		/* of the archive, in the current directory */
	int fd;
	char scratch[1024];	/* a private directory, where the parts wait */
	sigset_t old_signals;
};

void start_archive(struct archive *archive, const char *name);
FILE *add_to_archive(struct archive *archive, const char *part);
void drop_from_archive(struct archive *archive, const char *part);
void finish_archive(struct archive *archive);

#endif

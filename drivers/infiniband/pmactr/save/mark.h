/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_SAVE_MARK_H
#define PMACTR_SAVE_MARK_H

int pmactr_set_mark(void);
void pmactr_remove_mark(void);

#endif

/* The pages that are made from the commands' tables. Each writes to standard output. */
#ifndef MIEN_APPS_MANUAL_MANUAL_H
#define MIEN_APPS_MANUAL_MANUAL_H

void write_man_page(void);
void write_bash_completion(void);
void write_zsh_completion(void);
void write_fish_completion(void);

#endif

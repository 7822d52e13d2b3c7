/* What the sandbox's tests have in common. */
#pragma once

#include "window/driver.h"

/* At 1024x640, in the sandbox that the home screen opens. */
Driver tinker_open(void);

/* Each label in turn, up to a NULL. */
void click_all(Driver *driver, const char *const *labels);
#define CLICK(driver, ...) click_all(driver, (const char *const[]){__VA_ARGS__, NULL})

/* Replaces the prompt's text, and accepts it. */
void answer(Driver *driver, const char *text);

void run_to(Driver *driver, const char *time);
double final_metric(Driver *driver, const char *path);
void save_as(Driver *driver, const char *path);

/* What the open document's scenario has at that path, as one line of JSON; "" if nothing. */
void assert_setting(const Driver *driver, const char *path, const char *json);

/* Valid until the next call. */
const char *file_text(const char *path);

/* What the sandbox's tests have in common. */
#pragma once

#include "window/driver.h"

/* At 1024x640, in the sandbox that the home screen opens. */
WindowDriver open_sandbox(void);

/* Whether the sandbox is on the screen, and not the lesson that is being tried from it. */
bool shows_sandbox(const WindowDriver *driver);

/* Clicks each label in turn, up to a NULL. */
void click_all(WindowDriver *driver, const char *const *labels);
#define CLICK(driver, ...) click_all(driver, (const char *const[]){__VA_ARGS__, NULL})

/* Replaces the prompt's text, and accepts it. */
void answer_prompt(WindowDriver *driver, const char *text);

void run_to(WindowDriver *driver, const char *time);
double final_metric(WindowDriver *driver, const char *path);
void save_as(WindowDriver *driver, const char *path);

/* What the open document's scenario has at that path, as one line of JSON; "" if nothing. */
void assert_setting(const WindowDriver *driver, const char *path, const char *json);

/* The file's content. It is valid until the next call. */
const char *file_text(const char *path);

/* The small drawings of the home screen. Each is centred in `rect`, and shrinks to fit it. */
#pragma once

#include "gfx/ui.h"
#include "tutor/lesson/lesson.h"
#include "window/home/lesson_preview.h"

void chapter_picture_draw(Ui *ui, Rect rect, ChapterPicture picture);

/* For a list of lessons that has no picture of its own: a path with a stop for each lesson, and
 * a tick on each that is finished. Bit 0 of `finished` is the first lesson, and bit 63 stands for
 * any from the 64th on. */
void path_picture_draw(Ui *ui, Rect rect, uint32_t lessons, uint64_t finished);

void preview_draw(Ui *ui, Rect rect, const LessonPreview *preview);

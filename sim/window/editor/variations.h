/* Other values of one setting: two of them compared side by side, or many of them swept for a plot.
 */
#pragma once

#include "gfx/ui.h"
#include "sandbox/analysis/parameter_sweep.h"
#include "sandbox/document.h"

typedef enum {
    COMPARE_NOTHING,
    COMPARE_VALUES, /* two values of the setting */
    COMPARE_PINNED, /* an earlier scenario and the present one */
} CompareMode;

/* The setting that is compared or swept. */
typedef struct {
    const JsonPath *place; /* for its type and choices; NULL before one is picked */
    const char *path;
    const Json *sides[2];
    SweepPlan plan;
} VariedSetting;

/* It owns the sweep. Everything else that it points to is in the document's arena. */
typedef struct {
    VariedSetting setting;
    CompareMode compare_mode;
    const Json *pinned;
    Sweep sweep;
    bool sweeping;
} Variations;

typedef ARRAY(const JsonPath *) PlaceList;

/* The settings that people vary most often. The caller owns the array. */
PlaceList usual_settings(Arena *arena, const Json *lesson);

/* The first side gets the scenario's own value, and the second a moderate value that differs. */
void variations_pick_setting(Variations *variations, Document *document, const JsonPath *place);

/* Makes `bare`, a lesson with no pages, into one that runs the comparison. If that cannot be run,
 * it returns NULL. */
const Json *variations_comparison(const Variations *variations, Document *document,
                                  const Json *bare, Problems *problems);

/* The values to sweep, as a user would type them. It lasts until the next frame begins. */
const char *sweep_values_text(Ui *ui, const VariedSetting *setting);

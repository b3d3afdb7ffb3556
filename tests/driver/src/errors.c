// Names of errors. The build lists them from cuda.h, in errors.inc.
#include "driver.h"

static const struct {
    CUresult code;
    const char *name, *text;
} errors[] = {
#include "errors.inc"
};

static CUresult describe(CUresult code, const char **out, bool as_text) {
    *out = NULL;
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++)
        if (errors[i].code == code) *out = as_text ? errors[i].text : errors[i].name;
    return *out ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorName(CUresult code, const char **name) { return describe(code, name, false); }
CUresult cuGetErrorString(CUresult code, const char **text) { return describe(code, text, true); }

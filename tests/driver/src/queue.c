// Deferred work. Nothing runs until a synchronisation needs it, so a missing wait gives a wrong value.
#include "driver.h"

struct Op {
    Op *next;
    Work work;
    uint64_t serial;
    Mark *needs;
    size_t need_count;
};

static Stream **busy;  // The streams that have operations queued.
static size_t busy_count;

// Kernels and host functions call Python, which may need a GIL held by a thread that is waiting for the
// lock. So they run unlocked, and `running` keeps other threads from running work meanwhile.
static bool running;
static _Thread_local bool running_here;

static bool passed(Mark mark) { return !mark.stream || mark.stream->finished >= mark.position; }
static Mark end_of(Stream *stream) { return (Mark){stream, stream->queued}; }

static void add_need(Op *op, Mark mark) {
    if (!passed(mark)) APPEND(op->needs, op->need_count, mark);
}

// The legacy stream and the blocking streams of its context wait for each other.
static void add_implicit_needs(Op *op, const Stream *stream) {
    Stream *legacy = stream->context->legacy;
    if (stream != legacy) {
        if (is_blocking(stream)) add_need(op, end_of(legacy));
        return;
    }
    for (size_t i = 0; i < busy_count; i++)
        if (busy[i] != legacy && busy[i]->context == stream->context && is_blocking(busy[i]))
            add_need(op, end_of(busy[i]));
}

static Op *push(Stream *stream, const Op *model) {
    static uint64_t serial;
    Op *op = duplicate(model, sizeof *model);
    op->serial = ++serial;
    if (stream->head) {
        stream->tail->next = op;
    } else {
        stream->head = op;
        APPEND(busy, busy_count, stream);
    }
    stream->queued++;
    live.pending += op->work.kind != WAIT;
    return stream->tail = op;
}

static void pop(Stream *stream) {
    Op *op = stream->head;
    stream->head = op->next;
    stream->finished++;
    live.pending -= op->work.kind != WAIT;
    for (size_t i = 0; i < busy_count && !stream->head; i++)
        if (busy[i] == stream) busy[i] = busy[--busy_count];
    if (op->work.kind == COPY) free(op->work.copy.snapshot);
    if (op->work.kind == LAUNCH) free(op->work.launch.params);
    free(op->needs);
    free(op);
}

// From the interpreter that loaded this library.
__attribute__((weak, visibility("default"))) int PyGILState_Ensure(void), PyGC_Disable(void), PyGC_Enable(void);
__attribute__((weak, visibility("default"))) void PyGILState_Release(int);

// A collection in the hook could free device memory, which would wait for this very launch.
// Python cannot prevent that itself: one may start before the hook's first line.
static void execute(const Launch *launch) {
    int state = PyGILState_Ensure(), collecting = PyGC_Disable();
    execute_hook(launch);
    if (collecting) PyGC_Enable();
    PyGILState_Release(state);
}

static void run(const Work *work) {
    if (stopped) return;
    switch (work->kind) {
    case WAIT: break;
    case COPY: run_copy(&work->copy); break;
    case FILL: run_fill(&work->fill); break;
    case LAUNCH:
        if (record_only || !check_launch(&work->launch)) break;
        unlock();
        execute(&work->launch);
        lock();
        break;
    case HOST_CALL:
        unlock();
        if (work->call.function) work->call.function(work->call.data);
        else work->call.callback(work->call.stream, CUDA_SUCCESS, work->call.data);
        lock();
        break;
    }
}

static void count(const Work *work) {
    if (work->kind == COPY) count_copy(&work->copy);
    if (work->kind == FILL) counts.memsets++;
    if (work->kind == LAUNCH) log_launch(&work->launch);
}

CUresult submit(Stream *stream, const Work *work) {
    if (stream->capture) return capture_work(stream, work);
    TRY(refuse_implicit_capture(stream));
    count(work);
    if (record_only) {
        run(work);
        return CUDA_SUCCESS;
    }
    Op op = {.work = *work};
    if (work->kind == COPY) take_snapshot(&op.work.copy);
    if (work->kind == LAUNCH)
        op.work.launch.params = duplicate(work->launch.params, work->launch.params_size);
    add_implicit_needs(&op, stream);
    push(stream, &op);
    return CUDA_SUCCESS;
}

void wait_for_mark(Stream *stream, Mark mark) {
    Op op = {.work.kind = WAIT};
    add_need(&op, mark);
    add_implicit_needs(&op, stream);
    if (op.need_count) push(stream, &op);
}

Mark place_mark(Stream *stream) {
    wait_for_mark(stream, (Mark){0});
    return end_of(stream);
}

// Without `may_run`, only waits that are already satisfied are cleared.
static bool advance(Mark mark, bool may_run) {
    while (!passed(mark)) {
        Op *op = mark.stream->head;
        if (!may_run && op->work.kind != WAIT) return false;
        for (size_t i = op->need_count; i--;)
            if (!advance(op->needs[i], may_run)) return false;
        run(&op->work);
        pop(mark.stream);
    }
    return true;
}

bool reached(Mark mark) { return running ? passed(mark) : advance(mark, false); }

CUresult run_until(Mark mark) {
    if (passed(mark)) return CUDA_SUCCESS;
    if (running_here) {
        violation("a host function called into CUDA and needed a synchronisation");
        return CUDA_ERROR_NOT_PERMITTED;
    }
    while (running) wait_for_change();
    running = running_here = true;
    advance(mark, true);
    running = running_here = false;
    announce_change();
    return CUDA_SUCCESS;
}

static int newest_first(const void *a, const void *b) {
    return ((const Mark *)a)->stream->tail->serial < ((const Mark *)b)->stream->tail->serial ? 1 : -1;
}

// The stream used last runs first: the order of submission would hide a missing wait.
CUresult run_context(const Context *context) {
    Mark *ends = NULL;
    size_t end_count = 0;
    for (size_t i = 0; i < busy_count; i++)
        if (!context || busy[i]->context == context) APPEND(ends, end_count, end_of(busy[i]));
    if (ends) qsort(ends, end_count, sizeof *ends, newest_first);
    CUresult result = CUDA_SUCCESS;
    for (size_t i = 0; i < end_count && result == CUDA_SUCCESS; i++) result = run_until(ends[i]);
    free(ends);
    return result;
}

CUresult run_everything(void) { return run_context(NULL); }

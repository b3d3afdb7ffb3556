// Reads kernels, their parameters and the globals out of a cubin, which is an ELF file.
// The image comes without a length, so beyond its header it is trusted, as a real driver trusts it.
#include <elf.h>

#include "driver.h"

enum { MACHINE_CUDA = 190, SYMBOL_IS_KERNEL = 0x10, SYMBOL_CUDA_OBJECT = 13, RESERVED_SHARED = 1024 };

// A record of an .nv.info section. Only the SIZED format has a payload.
typedef struct {
    uint8_t format, attribute;
    uint16_t size;
    uint32_t payload[];
} Record;

enum { SIZED = 4 };
enum { LAUNCH_BOUND = 0x05, STACK_SIZE = 0x12, PARAM = 0x17, REGISTER_COUNT = 0x2f, LARGE_PARAM = 0x45 };

static const Elf64_Shdr *section(const Elf64_Ehdr *elf, size_t index) {
    return (const Elf64_Shdr *)((const char *)elf + elf->e_shoff) + index;
}

static const char *contents(const Elf64_Ehdr *elf, const Elf64_Shdr *s) {
    return (const char *)elf + s->sh_offset;
}

static const char *section_name(const Elf64_Ehdr *elf, const Elf64_Shdr *s) {
    return contents(elf, section(elf, elf->e_shstrndx)) + s->sh_name;
}

static bool starts_with(const char *text, const char *prefix) {
    return !strncmp(text, prefix, strlen(prefix));
}

static const Elf64_Shdr *find_section(const Elf64_Ehdr *elf, const char *prefix, const char *rest) {
    for (size_t i = 0; i < elf->e_shnum; i++) {
        const char *name = section_name(elf, section(elf, i));
        if (starts_with(name, prefix) && !strcmp(name + strlen(prefix), rest)) return section(elf, i);
    }
    return NULL;
}

static const Record *next_record(const Elf64_Ehdr *elf, const Elf64_Shdr *s, const Record *record) {
    if (!s) return NULL;
    const char *next = contents(elf, s);
    if (record) next = (const char *)(record + 1) + (record->format == SIZED ? record->size : 0);
    return next < contents(elf, s) + s->sh_size ? (const Record *)next : NULL;
}

static void read_param(KernelInfo *kernel, const Record *record) {
    size_t index = record->payload[1] & 0xffff, offset = record->payload[1] >> 16;
    size_t size = record->attribute == PARAM ? record->payload[2] >> 18 : record->payload[2] & 0xffff;
    while (kernel->param_count <= index) APPEND(kernel->params, kernel->param_count, (Param){0});
    kernel->params[index] = (Param){offset, size};
    if (kernel->params_size < offset + size) kernel->params_size = offset + size;
}

static KernelInfo read_kernel(const Elf64_Ehdr *elf, const char *name, size_t symbol) {
    KernelInfo kernel = {.name = name, .launch_bound = MAX_THREADS};
    const Elf64_Shdr *own = find_section(elf, ".nv.info.", name), *common = find_section(elf, ".nv.info", "");
    for (const Record *r = NULL; (r = next_record(elf, own, r));) {
        if (r->attribute == PARAM || r->attribute == LARGE_PARAM) read_param(&kernel, r);
        if (r->attribute == LAUNCH_BOUND) kernel.launch_bound = r->payload[0] * r->payload[1] * r->payload[2];
    }
    for (const Record *r = NULL; (r = next_record(elf, common, r));) {
        if (r->attribute == REGISTER_COUNT && r->payload[0] == symbol) kernel.registers = r->payload[1];
        if (r->attribute == STACK_SIZE && r->payload[0] == symbol) kernel.local_bytes = r->payload[1];
    }
    // On sm_90 the section begins with the shared memory that CUDA keeps for itself.
    const Elf64_Shdr *shared = find_section(elf, ".nv.shared.", name);
    if (shared && shared->sh_size > RESERVED_SHARED) kernel.static_shared = shared->sh_size - RESERVED_SHARED;
    return kernel;
}

static void read_global(Cubin *cubin, const Elf64_Ehdr *elf, const char *name, const Elf64_Sym *symbol) {
    const Elf64_Shdr *home = section(elf, symbol->st_shndx);
    const char *where = section_name(elf, home);
    if (!starts_with(where, ".nv.global") && !starts_with(where, ".nv.constant3")) return;
    const char *initial = strcmp(where, ".nv.global") ? contents(elf, home) + symbol->st_value : NULL;
    GlobalInfo global = {name, symbol->st_size, initial};
    APPEND(cubin->globals, cubin->global_count, global);
}

// The section and program header tables come last in the file.
static size_t image_size(const Elf64_Ehdr *elf) {
    size_t sections = elf->e_shoff + elf->e_shnum * elf->e_shentsize;
    size_t segments = elf->e_phoff + elf->e_phnum * elf->e_phentsize;
    return sections > segments ? sections : segments;
}

// The field moved in version 8 of the ABI.
static int architecture(const Elf64_Ehdr *elf) {
    return (elf->e_ident[EI_ABIVERSION] >= 8 ? elf->e_flags >> 8 : elf->e_flags) & 0xff;
}

// The result is never freed: launch records and graphs refer to it after its module is unloaded.
CUresult parse_cubin(const void *image, Cubin *cubin) {
    const Elf64_Ehdr *elf = image;
    REQUIRE(image, INVALID_VALUE);
    REQUIRE(starts_with(image, ELFMAG) && elf->e_machine == MACHINE_CUDA, INVALID_IMAGE);
    REQUIRE(architecture(elf) == 90, NO_BINARY_FOR_GPU);
    const Elf64_Shdr *table = find_section(elf, ".symtab", "");
    REQUIRE(table, INVALID_IMAGE);
    *cubin = (Cubin){.image = duplicate(image, image_size(elf)), .size = image_size(elf)};
    elf = (const Elf64_Ehdr *)cubin->image;
    const Elf64_Sym *symbols = (const Elf64_Sym *)contents(elf, table);
    for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++) {
        const Elf64_Sym *symbol = &symbols[i];
        const char *name = contents(elf, section(elf, table->sh_link)) + symbol->st_name;
        int type = ELF64_ST_TYPE(symbol->st_info);
        if (symbol->st_shndx == SHN_UNDEF || symbol->st_shndx >= elf->e_shnum) continue;
        if (type == STT_FUNC && symbol->st_other & SYMBOL_IS_KERNEL)
            APPEND(cubin->kernels, cubin->kernel_count, read_kernel(elf, name, i));
        if ((type == STT_OBJECT || type == SYMBOL_CUDA_OBJECT) && symbol->st_size)
            read_global(cubin, elf, name, symbol);
    }
    return CUDA_SUCCESS;
}

#include "viewer/view/watch.h"

#include <sys/stat.h>

uint64_t file_stamp(const char *path) {
    struct stat status;
    if (!path || stat(path, &status) != 0) {
        return 0;
    }
    const uint64_t facts[] = {(uint64_t)status.st_ino, (uint64_t)status.st_size,
                              (uint64_t)status.st_ctim.tv_sec, (uint64_t)status.st_ctim.tv_nsec};
    uint64_t stamp = 0;
    for (size_t i = 0; i < sizeof facts / sizeof facts[0]; i++) {
        stamp = (stamp ^ facts[i]) * 0x9E3779B97F4A7C15u;
    }
    return stamp;
}

bool watch_changed(watch *files, uint64_t stamp) {
    bool settled = stamp == files->seen;
    files->seen = stamp;
    if (!settled || stamp == files->loaded) {
        return false;
    }
    files->loaded = stamp;
    return true;
}

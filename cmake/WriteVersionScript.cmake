# Writes a shared library's version script. The internals that HEADERS mark MIEN_API, for the other
# mien libraries, are tied to this exact VERSION, so the loader refuses to mix two releases.

set(internals "")
foreach(header IN LISTS HEADERS)
  file(READ ${header} text)
  string(REGEX MATCHALL "\nMIEN_API[^(;]*\\(" declarations "${text}")
  list(TRANSFORM declarations REPLACE ".*[ *\n](mien_[a-z0-9_]+)\\($" "\\1")
  list(APPEND internals ${declarations})
endforeach()

set(script "mien_${SOVERSION} { global: mien_*; local: *; };\n")
if(internals)
  string(APPEND script "mien_private_${VERSION} { global: ${internals}; };\n")
endif()
file(WRITE ${OUTPUT} "${script}")

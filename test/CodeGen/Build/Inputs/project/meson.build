project('app', 'c', default_options: ['buildtype=release', 'werror=true'])
assert(meson.get_compiler('c').has_function('printf'))
executable('app', 'main.c', 'first.c', 'second.c', 'data.S')

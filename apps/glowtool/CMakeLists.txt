add_executable(glowtool batch.cpp commands.cpp console.cpp devices.cpp diff.cpp farm.cpp fit.cpp glow.cpp help.cpp info.cpp job_options.cpp looks.cpp main.cpp
                        parser.cpp progress.cpp reports.cpp tune.cpp)
target_link_libraries(glowtool PRIVATE glow_compare glow_fit glow_sequence glow_tune glow_toml_parser CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(glowtool PRIVATE GLOW_VERSION="${PROJECT_VERSION}")
add_dependencies(glowtool glow_modules)

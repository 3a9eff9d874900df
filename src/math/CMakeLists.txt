carom_layer(math PUBLIC glm::glm PRIVATE carom_support PkgConfig::sleef)
target_compile_definitions(carom_math PUBLIC GLM_FORCE_CTOR_INIT)

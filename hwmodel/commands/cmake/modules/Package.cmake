# What find_package(ASC) does. A folder of the build tree stands in for the vendor's toolkit.

set(HWMODEL_TOOLKIT "${CMAKE_BINARY_DIR}/hwmodel-toolkit")
list(APPEND CMAKE_MODULE_PATH "${HWMODEL_MODULES}")

function(_hwmodel_make_toolkit)
    if(CMAKE_ASC_ARCHITECTURES AND NOT CMAKE_ASC_ARCHITECTURES STREQUAL "dav-3510")
        message(FATAL_ERROR "CMAKE_ASC_ARCHITECTURES is ${CMAKE_ASC_ARCHITECTURES}, which is not modelled: hwmodel is "
                            "the Ascend 950. Configure with -DCMAKE_ASC_ARCHITECTURES=dav-3510")
    endif()
    get_property(is_made GLOBAL PROPERTY HWMODEL_TOOLKIT_IS_MADE)
    if(is_made)
        return()
    endif()
    set_property(GLOBAL PROPERTY HWMODEL_TOOLKIT_IS_MADE TRUE)

    # The two languages are linked together, so one compiler serves both.
    set(compiler "$ENV{CXX}")
    if(CMAKE_CXX_COMPILER)
        string(REPLACE ";" "' '" compiler "'${CMAKE_CXX_COMPILER}' ${CMAKE_CXX_COMPILER_ARG1}")
    endif()
    set(HWMODEL_CXX "${compiler}" CACHE INTERNAL "")
    execute_process(
        COMMAND "${CMAKE_COMMAND}" -E env "CXX=${HWMODEL_CXX}"
                "${HWMODEL_PYTHON}" -P "${HWMODEL_BOOT}" toolkit "${HWMODEL_TOOLKIT}"
        RESULT_VARIABLE status ERROR_VARIABLE reason)
    if(status)
        message(FATAL_ERROR "hwmodel could not build its library (${status}).\n${reason}")
    endif()
    file(GLOB_RECURSE library "${HWMODEL_INCLUDE}/../library/*" "${HWMODEL_INCLUDE}/hwmodel/*")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${library})

    # hwmodel's cache may be deleted at any time, so the build tree keeps its own copy of the package.
    if(NOT HWMODEL_CONFIG STREQUAL "${HWMODEL_TOOLKIT}/ASCConfig.cmake")
        file(READ "${HWMODEL_CONFIG}" content)
        file(WRITE "${HWMODEL_TOOLKIT}/ASCConfig.cmake" "${content}")
        set(ASC_DIR "${HWMODEL_TOOLKIT}" CACHE PATH "The folder of ASCConfig.cmake" FORCE)
    endif()
endfunction()
_hwmodel_make_toolkit()

set(ENV{ASCEND_HOME_PATH} "${HWMODEL_TOOLKIT}")
set(ASCEND_CANN_PACKAGE_PATH "${HWMODEL_TOOLKIT}")
set(ASCEND_CANN_PACKAGE_LINUX_PATH "${HWMODEL_TOOLKIT}")
include_directories(BEFORE "${HWMODEL_INCLUDE}")
link_directories("${HWMODEL_TOOLKIT}/lib64")
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-g>) # so that a message can name the line of an acl call

function(ascendc_library target type)
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE ASC)
    add_library(${target} ${type} ${ARGN})
    include(GNUInstallDirs)
    install(TARGETS ${target} DESTINATION "${CMAKE_INSTALL_LIBDIR}")
endfunction()

function(ascendc_fatbin_library target)
    message(FATAL_ERROR "ascendc_fatbin_library is not modelled: hwmodel makes no code for the chip")
endfunction()

function(ascendc_compile_definitions)
    target_compile_definitions(${ARGV})
endfunction()

function(ascendc_include_directories)
    target_include_directories(${ARGV})
endfunction()

function(ascendc_compile_options target scope)
    list(REMOVE_ITEM ARGN -forward-options-to-host-compiler)
    target_compile_options(${target} ${scope} "$<$<COMPILE_LANGUAGE:ASC>:${ARGN}>")
endfunction()

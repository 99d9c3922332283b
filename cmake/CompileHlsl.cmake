# gnomon_compile_hlsl(OUTPUT SOURCE STAGE [glslang option...]) compiles a shader that includes gnomon/gnomon.hlsli with
# glslang, for a build that has neither dxc nor slangc. STAGE is vert, frag, comp or the like, and the entry point is
# `main`. OUTPUT is SPIR-V, or a list of its words for a C array if it ends in .inc. Add it to a target's sources.
if(NOT CMAKE_SCRIPT_MODE_FILE)
    function(gnomon_compile_hlsl output source stage)
        find_program(GNOMON_GLSLANG NAMES glslangValidator glslang HINTS $ENV{VULKAN_SDK}/bin REQUIRED)
        find_program(GNOMON_SPIRV_DIS spirv-dis HINTS $ENV{VULKAN_SDK}/bin REQUIRED)
        find_program(GNOMON_SPIRV_AS spirv-as HINTS $ENV{VULKAN_SDK}/bin REQUIRED)
        cmake_path(ABSOLUTE_PATH output BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
        cmake_path(ABSOLUTE_PATH source)
        # For a later Vulkan, glslang declares a StructuredBuffer in a way that is no longer valid.
        add_custom_command(OUTPUT ${output}
            COMMAND ${GNOMON_GLSLANG} --quiet -D -V --target-env vulkan1.1 -S ${stage} -e main -DGNI_GLSLANG
                -I${GNOMON_GLSL_DIR} ${ARGN} --depfile ${output}.d -o ${output} ${source}
            COMMAND ${CMAKE_COMMAND} -DFILE=${output} -DDISASSEMBLER=${GNOMON_SPIRV_DIS} -DASSEMBLER=${GNOMON_SPIRV_AS}
                -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            DEPENDS ${source} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            DEPFILE ${output}.d
            VERBATIM)
    endfunction()
    return()
endif()

# glslang's HLSL has no device addresses, so loads.hlsli indexes stand-in buffers by them. As a script, this file turns
# those reads into the loads that dxc makes of vk::RawBufferLoad, and removes the buffers.
execute_process(COMMAND ${DISASSEMBLER} --no-header --no-indent ${FILE} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE ${FILE})

function(respell pattern replacement)
    string(REGEX REPLACE "${pattern}" "${replacement}" text "${text}")
    set(text "${text}" PARENT_SCOPE)
endfunction()

set(id "%[A-Za-z0-9_]+")
set(types uint ulong v4uint)
set(sizes 4 8 16)
foreach(type size IN ZIP_LISTS types sizes)
    if(text MATCHES "\n(%gni_stand_in_${size}[_0-9]*) = OpVariable")
        set(buffer ${CMAKE_MATCH_1})
        respell("(\n%${type} = [^\n]*)" "\\1\n%gni_to_${type} = OpTypePointer PhysicalStorageBuffer %${type}")
        respell("OpAccessChain ${id} ${buffer} ${id} (${id})(\n${id} = OpLoad [^\n]*)"
            "OpConvertUToPtr %gni_to_${type} \\1\\2 Aligned ${size}")
        respell("\n(OpName ${buffer}|OpDecorate ${buffer}|${buffer} =) [^\n]*" "")
        if(text MATCHES "${buffer}[ \n]")
            message(FATAL_ERROR "${FILE}: glslang read the mask in a way that this script does not know")
        endif()
    endif()
endforeach()
if(text MATCHES "OpConvertUToPtr")
    respell("(\n${id} = OpExtInstImport \"GLSL.std.450\")" "\nOpExtension \"SPV_KHR_physical_storage_buffer\"\\1")
    respell("OpMemoryModel Logical" "OpMemoryModel PhysicalStorageBuffer64")
    string(PREPEND text "OpCapability PhysicalStorageBufferAddresses\n")
endif()

file(WRITE ${FILE}.spvasm "${text}")
execute_process(COMMAND ${ASSEMBLER} --target-env vulkan1.1 -o ${FILE} ${FILE}.spvasm COMMAND_ERROR_IS_FATAL ANY)
if(FILE MATCHES "\\.inc$")
    file(READ ${FILE} text HEX)
    respell("(..)(..)(..)(..)" "0x\\4\\3\\2\\1,\n")
    file(WRITE ${FILE} "${text}")
endif()

find_library(Vulkan_LIBRARY NAMES vulkan vulkan-1 HINTS $ENV{VULKAN_SDK}/lib REQUIRED)

add_library(gnomon_device STATIC device.c instance.c survey.c)
target_link_libraries(gnomon_device PUBLIC gnomon_static gnomon_base ${Vulkan_LIBRARY})

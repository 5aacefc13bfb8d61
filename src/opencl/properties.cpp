// The codes are spelled out because no one release of the Khronos headers has them all; a test compares the two.
#include "opencl/properties.hpp"

#include "base/lists.hpp"
#include "opencl/constants.hpp"

namespace cldoctor::opencl {
namespace property_tables {

using enum Shape;

constexpr std::string_view kNvidia = "cl_nv_device_attribute_query";
constexpr std::string_view kAmd = "cl_amd_device_attribute_query";
constexpr std::string_view kAmdGpu = "cl_amd_device_attribute_query CL_DEVICE_TYPE_GPU";
constexpr std::string_view kNewAmdGpu = "cl_amd_device_attribute_query CL_DEVICE_TYPE_GPU platform2.0";
constexpr std::string_view kIntelGpu = "cl_intel_device_attribute_query CL_DEVICE_TYPE_GPU";
constexpr std::string_view kVersioned = "3.0|cl_khr_extended_versioning";
constexpr std::string_view kImages = "CL_DEVICE_IMAGE_SUPPORT";
constexpr std::string_view kBufferImages =
    "CL_DEVICE_IMAGE_SUPPORT|cl_khr_image2d_from_buffer 2.0|cl_khr_image2d_from_buffer";
constexpr std::string_view kUsm = "cl_intel_unified_shared_memory";
constexpr std::string_view kVideoMotion = "cl_intel_device_side_avc_motion_estimation";
constexpr std::string_view kDoubles = "cl_khr_fp64|cl_amd_fp64|cl_APPLE_fp64_basic_ops";

constexpr Property kOfPlatforms[] = {
    {0x0902, "CL_PLATFORM_NAME", text},
    {0x0903, "CL_PLATFORM_VENDOR", text},
    {0x0901, "CL_PLATFORM_VERSION", text},
    {0x0900, "CL_PLATFORM_PROFILE", text},
    {0x0904, "CL_PLATFORM_EXTENSIONS", text},
    {0x0907, "CL_PLATFORM_EXTENSIONS_WITH_VERSION", named_versions, kVersioned},
    {0x0906, "CL_PLATFORM_NUMERIC_VERSION", version, kVersioned},
    {0x0920, "CL_PLATFORM_ICD_SUFFIX_KHR", text, "cl_khr_icd"},
    {0x403C, "CL_PLATFORM_MAX_KEYS_AMD", wide, "cl_amd_object_metadata"},
    {0x0905, "CL_PLATFORM_HOST_TIMER_RESOLUTION", wide, "2.1", "ns"},
    {0x2044, "CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR", choices, "cl_khr_external_memory", "",
     &kMemoryHandles},
    {0x2036, "CL_PLATFORM_SEMAPHORE_TYPES_KHR", choices, "cl_khr_semaphore", "", &kSemaphores},
    {0x2037, "CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR", choices, "cl_khr_external_semaphore", "",
     &kSemaphoreHandles},
    {0x2038, "CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR", choices, "cl_khr_external_semaphore", "",
     &kSemaphoreHandles},
};

constexpr Property kOfDevices[] = {
    // What it is
    {0x102B, "CL_DEVICE_NAME", text},
    {0x102C, "CL_DEVICE_VENDOR", text},
    {0x1001, "CL_DEVICE_VENDOR_ID", hex},
    {0x102F, "CL_DEVICE_VERSION", text},
    {0x106A, "CL_DEVICE_UUID_KHR", uuid, "cl_khr_device_uuid"},
    {0x106B, "CL_DRIVER_UUID_KHR", uuid, "cl_khr_device_uuid"},
    {0x106C, "CL_DEVICE_LUID_VALID_KHR", truth, "cl_khr_device_uuid"},
    {0x106D, "CL_DEVICE_LUID_KHR", luid, "cl_khr_device_uuid"},
    {0x106E, "CL_DEVICE_NODE_MASK_KHR", hex, "cl_khr_device_uuid"},
    {0x105E, "CL_DEVICE_NUMERIC_VERSION", version, kVersioned},
    {0x102D, "CL_DRIVER_VERSION", text},
    {0x103D, "CL_DEVICE_OPENCL_C_VERSION", text, "1.1"},
    {0x105F, "CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR", version, "cl_khr_extended_versioning"},
    {0x1066, "CL_DEVICE_OPENCL_C_ALL_VERSIONS", named_versions, "3.0"},
    {0x106F, "CL_DEVICE_OPENCL_C_FEATURES", named_versions, "3.0"},
    {0x4230, "CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT", version, "cl_ext_cxx_for_opencl"},
    {0x1072, "CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED", text, "3.0"},
    {0x1000, "CL_DEVICE_TYPE", bits, "", "", &kDeviceTypes},
    {0x4038, "CL_DEVICE_BOARD_NAME_AMD", text, kAmd},
    {0x4034, "CL_DEVICE_PCIE_ID_AMD", hex, kAmdGpu},
    {0x4037, "CL_DEVICE_TOPOLOGY_AMD", amd_topology, kAmd},
    {0x4008, "CL_DEVICE_PCI_BUS_ID_NV", number, kNvidia},
    {0x4009, "CL_DEVICE_PCI_SLOT_ID_NV", number, kNvidia},
    {0x400A, "CL_DEVICE_PCI_DOMAIN_ID_NV", number, kNvidia},
    {0x410F, "CL_DEVICE_PCI_BUS_INFO_KHR", pci_address, "cl_khr_pci_bus_info"},
    {0x102E, "CL_DEVICE_PROFILE", text},
    {0x1027, "CL_DEVICE_AVAILABLE", truth},
    {0x1028, "CL_DEVICE_COMPILER_AVAILABLE", truth},
    {0x103E, "CL_DEVICE_LINKER_AVAILABLE", truth, "1.2"},
    // Processors
    {0x1002, "CL_DEVICE_MAX_COMPUTE_UNITS", number},
    {0x40BF, "CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM", wide, "cl_arm_core_id platform1.2"},
    {0x41E0, "CL_DEVICE_JOB_SLOTS_ARM", number, "cl_arm_job_slot_selection"},
    {0x4040, "CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD", number, kAmdGpu},
    {0x4041, "CL_DEVICE_SIMD_WIDTH_AMD", number, kAmdGpu},
    {0x4042, "CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD", number, kAmdGpu},
    {0x100C, "CL_DEVICE_MAX_CLOCK_FREQUENCY", number, "", "MHz"},
    {0x4000, "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV", number, kNvidia},
    {0x4001, "CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV", number, kNvidia},
    {0x404A, "CL_DEVICE_GFXIP_MAJOR_AMD", number, kAmdGpu},
    {0x404B, "CL_DEVICE_GFXIP_MINOR_AMD", number, kAmdGpu},
    {0x4250, "CL_DEVICE_IP_VERSION_INTEL", version, kIntelGpu},
    {0x4251, "CL_DEVICE_ID_INTEL", number, kIntelGpu},
    {0x4252, "CL_DEVICE_NUM_SLICES_INTEL", number, kIntelGpu},
    {0x4253, "CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL", number, kIntelGpu},
    {0x4254, "CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL", number, kIntelGpu},
    {0x4255, "CL_DEVICE_NUM_THREADS_PER_EU_INTEL", number, kIntelGpu},
    {0x4256, "CL_DEVICE_FEATURE_CAPABILITIES_INTEL", bits, kIntelGpu, "", &kIntelFeatures},
    {0x40F3, "CL_DEVICE_CORE_TEMPERATURE_ALTERA", number, "cl_altera_device_temperature", "C"},
    {0x1043, "CL_DEVICE_PARTITION_MAX_SUB_DEVICES", number, "1.2"},
    {0x1044, "CL_DEVICE_PARTITION_PROPERTIES", partitions, "1.2", "", &kPartitions},
    {0x1045, "CL_DEVICE_PARTITION_AFFINITY_DOMAIN", bits, "1.2", "", &kDomains},
    {0x4055, "CL_DEVICE_PARTITION_TYPES_EXT", wide_choices, "cl_ext_device_fission", "", &kFissions},
    {0x4056, "CL_DEVICE_AFFINITY_DOMAINS_EXT", wide_choices, "cl_ext_device_fission", "", &kFissionDomains},
    // Work groups
    {0x1003, "CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS", number},
    {0x1005, "CL_DEVICE_MAX_WORK_ITEM_SIZES", sizes},
    {0x1004, "CL_DEVICE_MAX_WORK_GROUP_SIZE", wide},
    {0x4030, "CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD", wide, kNewAmdGpu},
    {0x4031, "CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD", wide, kNewAmdGpu},
    {0x1067, "CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", wide, "3.0"},
    {0x11B3, "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", of_kernel, "1.1 CL_DEVICE_COMPILER_AVAILABLE"},
    {0x4003, "CL_DEVICE_WARP_SIZE_NV", number, kNvidia},
    {0x4043, "CL_DEVICE_WAVEFRONT_WIDTH_AMD", number, kAmdGpu},
    {0x105C, "CL_DEVICE_MAX_NUM_SUB_GROUPS", number, "2.1"},
    {0x2035, "CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR", number, "cl_khr_subgroup_named_barrier"},
    {0x4108, "CL_DEVICE_SUB_GROUP_SIZES_INTEL", sizes, "cl_intel_required_subgroup_size"},
    // Arithmetic
    {0x1006, "CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR", number},
    {0x1036, "CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR", number, "1.1"},
    {0x1007, "CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT", number},
    {0x1037, "CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT", number, "1.1"},
    {0x1008, "CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT", number},
    {0x1038, "CL_DEVICE_NATIVE_VECTOR_WIDTH_INT", number, "1.1"},
    {0x1009, "CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG", number},
    {0x1039, "CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG", number, "1.1"},
    {0x1034, "CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF", number},
    {0x103C, "CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF", number, "1.1"},
    {0x100A, "CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT", number},
    {0x103A, "CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT", number, "1.1"},
    {0x100B, "CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE", number},
    {0x103B, "CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE", number, "1.1"},
    {0x1033, "CL_DEVICE_HALF_FP_CONFIG", bits, "cl_khr_fp16", "", &kOtherFloats},
    {0x101B, "CL_DEVICE_SINGLE_FP_CONFIG", bits, "", "", &kSingleFloats},
    {0x1032, "CL_DEVICE_DOUBLE_FP_CONFIG", bits, kDoubles, "", &kOtherFloats},
    // Memory
    {0x100D, "CL_DEVICE_ADDRESS_BITS", number},
    {0x1026, "CL_DEVICE_ENDIAN_LITTLE", truth},
    {0x204F, "CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR", choices, "cl_khr_external_memory", "",
     &kMemoryHandles},
    {0x2052, "CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR", choices,
     "cl_khr_external_memory", "", &kMemoryHandles},
    {0x204C, "CL_DEVICE_SEMAPHORE_TYPES_KHR", choices, "cl_khr_semaphore", "", &kSemaphores},
    {0x204D, "CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR", choices, "cl_khr_external_semaphore", "",
     &kSemaphoreHandles},
    {0x204E, "CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR", choices, "cl_khr_external_semaphore", "",
     &kSemaphoreHandles},
    {0x101F, "CL_DEVICE_GLOBAL_MEM_SIZE", wide, "", "bytes"},
    {0x4039, "CL_DEVICE_GLOBAL_FREE_MEMORY_AMD", size_pair, kAmdGpu, "KiB"},
    {0x4044, "CL_DEVICE_GLOBAL_MEM_CHANNELS_AMD", number, kAmdGpu},
    {0x4045, "CL_DEVICE_GLOBAL_MEM_CHANNEL_BANKS_AMD", number, kAmdGpu},
    {0x4046, "CL_DEVICE_GLOBAL_MEM_CHANNEL_BANK_WIDTH_AMD", number, kAmdGpu, "bytes"},
    {0x1024, "CL_DEVICE_ERROR_CORRECTION_SUPPORT", truth},
    {0x1010, "CL_DEVICE_MAX_MEM_ALLOC_SIZE", wide, "", "bytes"},
    {0x1035, "CL_DEVICE_HOST_UNIFIED_MEMORY", truth, "1.1"},
    {0x4006, "CL_DEVICE_INTEGRATED_MEMORY_NV", truth, kNvidia},
    {0x1053, "CL_DEVICE_SVM_CAPABILITIES", bits, "2.0|cl_amd_svm", "", &kSharedMemory},
    {0x40B6, "CL_DEVICE_SVM_CAPABILITIES_ARM", bits, "cl_arm_shared_virtual_memory", "", &kSharedMemory},
    {0x4190, "CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL", bits, kUsm, "", &kUnifiedMemory},
    {0x4191, "CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL", bits, kUsm, "", &kUnifiedMemory},
    {0x4192, "CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL", bits, kUsm, "", &kUnifiedMemory},
    {0x4193, "CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL", bits, kUsm, "", &kUnifiedMemory},
    {0x4194, "CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL", bits, kUsm, "", &kUnifiedMemory},
    {0x101A, "CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE", number, "", "bytes"},
    {0x1019, "CL_DEVICE_MEM_BASE_ADDR_ALIGN", number, "", "bits"},
    {0x40A1, "CL_DEVICE_PAGE_SIZE_QCOM", wide, "cl_qcom_ext_host_ptr", "bytes"},
    {0x40A0, "CL_DEVICE_EXT_MEM_PADDING_IN_BYTES_QCOM", wide, "cl_qcom_ext_host_ptr"},
    {0x1058, "CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT", number, "2.0", "bytes"},
    {0x1059, "CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT", number, "2.0", "bytes"},
    {0x105A, "CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT", number, "2.0", "bytes"},
    {0x1063, "CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES", bits, "3.0", "", &kAtomics},
    {0x1064, "CL_DEVICE_ATOMIC_FENCE_CAPABILITIES", bits, "3.0", "", &kAtomics},
    {0x4233, "CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT", bits, "cl_ext_float_atomics cl_khr_fp16", "", &kFloatAtomics},
    {0x4231, "CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT", bits, "cl_ext_float_atomics", "", &kFloatAtomics},
    {0x4232, "CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT", bits, "cl_ext_float_atomics cl_khr_fp64", "",
     &kFloatAtomics},
    {0x104D, "CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE", wide, "2.0", "bytes"},
    {0x1054, "CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE", wide, "2.0", "bytes"},
    {0x101C, "CL_DEVICE_GLOBAL_MEM_CACHE_TYPE", choice, "", "", &kCaches},
    {0x101E, "CL_DEVICE_GLOBAL_MEM_CACHE_SIZE", wide, "CL_DEVICE_GLOBAL_MEM_CACHE_TYPE", "bytes"},
    {0x101D, "CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE", number, "CL_DEVICE_GLOBAL_MEM_CACHE_TYPE", "bytes"},
    // Images and pipes
    {0x1016, "CL_DEVICE_IMAGE_SUPPORT", truth},
    {0x1018, "CL_DEVICE_MAX_SAMPLERS", number, kImages},
    {0x1040, "CL_DEVICE_IMAGE_MAX_BUFFER_SIZE", wide, "1.2 CL_DEVICE_IMAGE_SUPPORT", "pixels"},
    {0x1041, "CL_DEVICE_IMAGE_MAX_ARRAY_SIZE", wide, "1.2 CL_DEVICE_IMAGE_SUPPORT", "images"},
    {0x104B, "CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT", wide, kBufferImages, "pixels"},
    {0x104A, "CL_DEVICE_IMAGE_PITCH_ALIGNMENT", wide, kBufferImages, "pixels"},
    {0x1012, "CL_DEVICE_IMAGE2D_MAX_HEIGHT", wide, kImages, "pixels"},
    {0x1011, "CL_DEVICE_IMAGE2D_MAX_WIDTH", wide, kImages, "pixels"},
    {0x417F, "CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL", wide, "cl_intel_planar_yuv", "pixels"},
    {0x417E, "CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL", wide, "cl_intel_planar_yuv", "pixels"},
    {0x1014, "CL_DEVICE_IMAGE3D_MAX_HEIGHT", wide, kImages, "pixels"},
    {0x1013, "CL_DEVICE_IMAGE3D_MAX_WIDTH", wide, kImages, "pixels"},
    {0x1015, "CL_DEVICE_IMAGE3D_MAX_DEPTH", wide, kImages, "pixels"},
    {0x100E, "CL_DEVICE_MAX_READ_IMAGE_ARGS", number, kImages},
    {0x100F, "CL_DEVICE_MAX_WRITE_IMAGE_ARGS", number, kImages},
    {0x104C, "CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS", number, "2.0 CL_DEVICE_IMAGE_SUPPORT"},
    {0x1071, "CL_DEVICE_PIPE_SUPPORT", truth, "3.0"},
    {0x1055, "CL_DEVICE_MAX_PIPE_ARGS", number, "2.0"},
    {0x1056, "CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS", number, "2.0"},
    {0x1057, "CL_DEVICE_PIPE_MAX_PACKET_SIZE", number, "2.0", "bytes"},
    // What a kernel has
    {0x1022, "CL_DEVICE_LOCAL_MEM_TYPE", choice, "", "", &kLocalMemories},
    {0x1023, "CL_DEVICE_LOCAL_MEM_SIZE", wide, "CL_DEVICE_LOCAL_MEM_TYPE", "bytes"},
    {0x4047, "CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD", wide, kAmdGpu, "bytes"},
    {0x4048, "CL_DEVICE_LOCAL_MEM_BANKS_AMD", number, kAmdGpu},
    {0x4002, "CL_DEVICE_REGISTERS_PER_BLOCK_NV", number, kNvidia},
    {0x1021, "CL_DEVICE_MAX_CONSTANT_ARGS", number},
    {0x1020, "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", wide, "", "bytes"},
    {0x4033, "CL_DEVICE_PREFERRED_CONSTANT_BUFFER_SIZE_AMD", wide, kNewAmdGpu, "bytes"},
    {0x1069, "CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT", truth, "3.0"},
    {0x1017, "CL_DEVICE_MAX_PARAMETER_SIZE", wide, "", "bytes"},
    {0x4032, "CL_DEVICE_MAX_ATOMIC_COUNTERS_EXT", wide, "cl_ext_atomic_counters_64|cl_ext_atomic_counters_32"},
    // Queues
    {0x102A, "CL_DEVICE_QUEUE_PROPERTIES", bits, "!2.0", "", &kQueueProperties},
    {0x102A, "CL_DEVICE_QUEUE_ON_HOST_PROPERTIES", bits, "2.0", "", &kQueueProperties},
    {0x1070, "CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES", bits, "3.0", "", &kDeviceQueues},
    {0x104E, "CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES", bits, "2.0", "", &kQueueProperties},
    {0x104F, "CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE", wide, "2.0", "bytes"},
    {0x1050, "CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE", wide, "2.0", "bytes"},
    {0x1051, "CL_DEVICE_MAX_ON_DEVICE_QUEUES", number, "2.0"},
    {0x1052, "CL_DEVICE_MAX_ON_DEVICE_EVENTS", number, "2.0"},
    {0x418B, "CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL", queue_families, "cl_intel_command_queue_families"},
    {0x12A9, "CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR", bits, "cl_khr_command_buffer", "", &kCommandBuffers},
    {0x12AA, "CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR", bits, "cl_khr_command_buffer", "",
     &kQueueProperties},
    {0x12B0, "CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR", bits,
     "cl_khr_command_buffer_mutable_dispatch|cl_khr_mutable_dispatch", "", &kMutableDispatch},
    {0x200F, "CL_DEVICE_TERMINATE_CAPABILITY_KHR_1x", bits, "cl_khr_terminate_context", "", &kTermination},
    {0x2031, "CL_DEVICE_TERMINATE_CAPABILITY_KHR", bits, "cl_khr_terminate_context", "", &kTermination},
    {0x41EE, "CL_DEVICE_CONTROLLED_TERMINATION_CAPABILITIES_ARM", bits, "cl_arm_controlled_kernel_termination", "",
     &kArmTermination},
    {0x1048, "CL_DEVICE_PREFERRED_INTEROP_USER_SYNC", truth, "1.2"},
    {0x4105, "CL_DEVICE_NUM_SIMULTANEOUS_INTEROPS_INTEL", number, "cl_intel_simultaneous_sharing"},
    {0x4104, "CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL", interop_groups, "cl_intel_simultaneous_sharing", "", &kInterops},
    {0x4088, "CL_DEVICE_NUM_P2P_DEVICES_AMD", number, "cl_amd_copy_buffer_p2p"},
    {0x4089, "CL_DEVICE_P2P_DEVICES_AMD", peers, "cl_amd_copy_buffer_p2p CL_DEVICE_NUM_P2P_DEVICES_AMD"},
    {0x1025, "CL_DEVICE_PROFILING_TIMER_RESOLUTION", wide, "", "ns"},
    {0x4036, "CL_DEVICE_PROFILING_TIMER_OFFSET_AMD", wide, kAmd, "ns"},
    // Execution
    {0x1029, "CL_DEVICE_EXECUTION_CAPABILITIES", bits, "", "", &kExecution},
    {0x1065, "CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT", truth, "3.0"},
    {0x1068, "CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT", truth, "3.0"},
    {0x105D, "CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS", truth, "2.1"},
    {0x4049, "CL_DEVICE_THREAD_TRACE_SUPPORTED_AMD", truth, kAmdGpu},
    {0x4005, "CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV", truth, kNvidia},
    {0x4004, "CL_DEVICE_GPU_OVERLAP_NV", truth, kNvidia},
    {0x4007, "CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV", number, kNvidia},
    {0x404C, "CL_DEVICE_AVAILABLE_ASYNC_QUEUES_AMD", number, kNewAmdGpu},
    {0x404D, "CL_DEVICE_MAX_REAL_TIME_COMPUTE_QUEUES_AMD", number, kNewAmdGpu},
    {0x404E, "CL_DEVICE_MAX_REAL_TIME_COMPUTE_UNITS_AMD", number, kNewAmdGpu},
    {0x41E4, "CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM", bits, "cl_arm_scheduling_controls", "", &kArmScheduling},
    {0x41EB, "CL_DEVICE_SUPPORTED_REGISTER_ALLOCATIONS_ARM", numbers, "CL_DEVICE_SCHEDULING_REGISTER_ALLOCATION_ARM"},
    {0x41EA, "CL_DEVICE_MAX_WARP_COUNT_ARM", number, "CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM"},
    {0x105B, "CL_DEVICE_IL_VERSION", text, "2.1|cl_khr_il_program"},
    {0x1061, "CL_DEVICE_ILS_WITH_VERSION", named_versions, kVersioned},
    {0x40E0, "CL_DEVICE_SPIR_VERSIONS", text, "cl_khr_spir"},
    {0x1049, "CL_DEVICE_PRINTF_BUFFER_SIZE", wide, "1.2", "bytes"},
    {0x103F, "CL_DEVICE_BUILT_IN_KERNELS", text, "1.2"},
    {0x1062, "CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION", named_versions, kVersioned},
    {0x407E, "CL_DEVICE_ME_VERSION_INTEL", number, "cl_intel_advanced_motion_estimation"},
    {0x410B, "CL_DEVICE_AVC_ME_VERSION_INTEL", number, kVideoMotion},
    {0x410C, "CL_DEVICE_AVC_ME_SUPPORTS_TEXTURE_SAMPLER_USE_INTEL", truth, kVideoMotion},
    {0x410D, "CL_DEVICE_AVC_ME_SUPPORTS_PREEMPTION_INTEL", truth, kVideoMotion},
    {0x1030, "CL_DEVICE_EXTENSIONS", text},
    {0x1060, "CL_DEVICE_EXTENSIONS_WITH_VERSION", named_versions, kVersioned},
};

// Of clGetICDLoaderInfoOCLICD.
constexpr Property kOfLoaders[] = {
    {0x0003, "CL_ICDL_NAME", text},
    {0x0004, "CL_ICDL_VENDOR", text},
    {0x0002, "CL_ICDL_VERSION", text},
    {0x0001, "CL_ICDL_OCL_VERSION", text},
};

}  // namespace property_tables

std::span<const Property> platform_properties() { return property_tables::kOfPlatforms; }
std::span<const Property> device_properties() { return property_tables::kOfDevices; }
std::span<const Property> loader_properties() { return property_tables::kOfLoaders; }

const Property* property_named(std::string_view name) {
  for (const auto table : {device_properties(), platform_properties(), loader_properties()}) {
    if (const Property* found = first(table, [&](const Property& row) { return row.name == name; })) return found;
  }
  return nullptr;
}

}  // namespace cldoctor::opencl

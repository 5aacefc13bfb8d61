// The names of the constants that properties are made of.
#pragma once

#include "opencl/properties.hpp"

namespace cldoctor::opencl {

inline constexpr Constant kDeviceTypesNames[] = {{0x10, "CL_DEVICE_TYPE_CUSTOM"},
                                                 {0x8, "CL_DEVICE_TYPE_ACCELERATOR"},
                                                 {0x4, "CL_DEVICE_TYPE_GPU"},
                                                 {0x2, "CL_DEVICE_TYPE_CPU"},
                                                 {0x1, "CL_DEVICE_TYPE_DEFAULT"}};
inline constexpr Vocabulary kDeviceTypes{"CL_DEVICE_TYPE_", "type", kDeviceTypesNames};

inline constexpr Constant kPartitionsNames[] = {{0x0, "CL_NONE"},
                                                {0x1086, "CL_DEVICE_PARTITION_EQUALLY"},
                                                {0x1087, "CL_DEVICE_PARTITION_BY_COUNTS"},
                                                {0x1088, "CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN"},
                                                {0x4052, "CL_DEVICE_PARTITION_BY_NAMES_INTEL"}};
inline constexpr Vocabulary kPartitions{"CL_DEVICE_PARTITION_", "", kPartitionsNames};

inline constexpr Constant kFissionsNames[] = {{0x0, "CL_NONE"},
                                              {0x4050, "CL_DEVICE_PARTITION_EQUALLY_EXT"},
                                              {0x4051, "CL_DEVICE_PARTITION_BY_COUNTS_EXT"},
                                              {0x4053, "CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT"},
                                              {0x4052, "CL_DEVICE_PARTITION_BY_NAMES_INTEL_EXT"}};
inline constexpr Vocabulary kFissions{"CL_DEVICE_PARTITION_", "", kFissionsNames};

inline constexpr Constant kDomainsNames[] = {
    {0x1, "CL_DEVICE_AFFINITY_DOMAIN_NUMA"},      {0x2, "CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE"},
    {0x4, "CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE"},  {0x8, "CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE"},
    {0x10, "CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE"}, {0x20, "CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE"}};
inline constexpr Vocabulary kDomains{"CL_DEVICE_AFFINITY_DOMAIN_", "domain", kDomainsNames};

inline constexpr Constant kFissionDomainsNames[] = {
    {0x1, "CL_AFFINITY_DOMAIN_L1_CACHE_EXT"}, {0x2, "CL_AFFINITY_DOMAIN_L2_CACHE_EXT"},
    {0x3, "CL_AFFINITY_DOMAIN_L3_CACHE_EXT"}, {0x4, "CL_AFFINITY_DOMAIN_L4_CACHE_EXT"},
    {0x10, "CL_AFFINITY_DOMAIN_NUMA_EXT"},    {0x100, "CL_AFFINITY_DOMAIN_NEXT_FISSIONABLE_EXT"}};
inline constexpr Vocabulary kFissionDomains{"CL_AFFINITY_DOMAIN_", "", kFissionDomainsNames};

inline constexpr Constant kSingleFloatsNames[] = {
    {0x1, "CL_FP_DENORM"},           {0x2, "CL_FP_INF_NAN"},
    {0x4, "CL_FP_ROUND_TO_NEAREST"}, {0x8, "CL_FP_ROUND_TO_ZERO"},
    {0x10, "CL_FP_ROUND_TO_INF"},    {0x20, "CL_FP_FMA"},
    {0x40, "CL_FP_SOFT_FLOAT"},      {0x80, "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"}};
inline constexpr Vocabulary kSingleFloats{"CL_FP_", "config", kSingleFloatsNames};

// Correct rounding of division is defined for single precision alone.
inline constexpr Constant kOtherFloatsNames[] = {
    {0x1, "CL_FP_DENORM"},        {0x2, "CL_FP_INF_NAN"}, {0x4, "CL_FP_ROUND_TO_NEAREST"}, {0x8, "CL_FP_ROUND_TO_ZERO"},
    {0x10, "CL_FP_ROUND_TO_INF"}, {0x20, "CL_FP_FMA"},    {0x40, "CL_FP_SOFT_FLOAT"},      {0x80, ""}};
inline constexpr Vocabulary kOtherFloats{"CL_FP_", "config", kOtherFloatsNames};

inline constexpr Constant kFloatAtomicsNames[] = {
    {0x1, "CL_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT"}, {0x2, "CL_GLOBAL_FP_ATOMIC_ADD_EXT"},
    {0x4, "CL_GLOBAL_FP_ATOMIC_MIN_MAX_EXT"},    {0x10000, "CL_LOCAL_FP_ATOMIC_LOAD_STORE_EXT"},
    {0x20000, "CL_LOCAL_FP_ATOMIC_ADD_EXT"},     {0x40000, "CL_LOCAL_FP_ATOMIC_MIN_MAX_EXT"}};
inline constexpr Vocabulary kFloatAtomics{"CL_", "config", kFloatAtomicsNames};

inline constexpr Constant kAtomicsNames[] = {
    {0x1, "CL_DEVICE_ATOMIC_ORDER_RELAXED"},     {0x2, "CL_DEVICE_ATOMIC_ORDER_ACQ_REL"},
    {0x4, "CL_DEVICE_ATOMIC_ORDER_SEQ_CST"},     {0x8, "CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM"},
    {0x10, "CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP"}, {0x20, "CL_DEVICE_ATOMIC_SCOPE_DEVICE"},
    {0x40, "CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES"}};
inline constexpr Vocabulary kAtomics{"CL_DEVICE_ATOMIC_", "capabilities", kAtomicsNames};

inline constexpr Constant kSharedMemoryNames[] = {{0x1, "CL_DEVICE_SVM_COARSE_GRAIN_BUFFER"},
                                                  {0x2, "CL_DEVICE_SVM_FINE_GRAIN_BUFFER"},
                                                  {0x4, "CL_DEVICE_SVM_FINE_GRAIN_SYSTEM"},
                                                  {0x8, "CL_DEVICE_SVM_ATOMICS"}};
inline constexpr Vocabulary kSharedMemory{"CL_DEVICE_SVM_", "capabilities", kSharedMemoryNames};

inline constexpr Constant kUnifiedMemoryNames[] = {{0x1, "CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL"},
                                                   {0x2, "CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL"},
                                                   {0x4, "CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL"},
                                                   {0x8, "CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL"}};
inline constexpr Vocabulary kUnifiedMemory{"CL_UNIFIED_SHARED_MEMORY_", "capabilities", kUnifiedMemoryNames};

inline constexpr Constant kMemoryHandlesNames[] = {{0x2060, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR"},
                                                   {0x2061, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR"},
                                                   {0x2062, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KMT_KHR"},
                                                   {0x2063, "CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KHR"},
                                                   {0x2064, "CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KMT_KHR"},
                                                   {0x2065, "CL_EXTERNAL_MEMORY_HANDLE_D3D12_HEAP_KHR"},
                                                   {0x2066, "CL_EXTERNAL_MEMORY_HANDLE_D3D12_RESOURCE_KHR"},
                                                   {0x2067, "CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR"}};
inline constexpr Vocabulary kMemoryHandles{"CL_EXTERNAL_MEMORY_HANDLE_", "", kMemoryHandlesNames};

inline constexpr Constant kSemaphoresNames[] = {{0x1, "CL_SEMAPHORE_TYPE_BINARY_KHR"}};
inline constexpr Vocabulary kSemaphores{"CL_SEMAPHORE_TYPE_", "", kSemaphoresNames};

inline constexpr Constant kSemaphoreHandlesNames[] = {{0x2055, "CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR"},
                                                      {0x2056, "CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR"},
                                                      {0x2057, "CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KMT_KHR"},
                                                      {0x2058, "CL_SEMAPHORE_HANDLE_SYNC_FD_KHR"},
                                                      {0x2059, "CL_SEMAPHORE_HANDLE_D3D12_FENCE_KHR"}};
inline constexpr Vocabulary kSemaphoreHandles{"CL_SEMAPHORE_HANDLE_", "", kSemaphoreHandlesNames};

inline constexpr Constant kCachesNames[] = {
    {0x0, "CL_NONE"}, {0x1, "CL_READ_ONLY_CACHE"}, {0x2, "CL_READ_WRITE_CACHE"}};
inline constexpr Vocabulary kCaches{"CL_", "", kCachesNames};

inline constexpr Constant kLocalMemoriesNames[] = {{0x0, "CL_NONE"}, {0x1, "CL_LOCAL"}, {0x2, "CL_GLOBAL"}};
inline constexpr Vocabulary kLocalMemories{"CL_", "", kLocalMemoriesNames};

inline constexpr Constant kQueuePropertiesNames[] = {{0x1, "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE"},
                                                     {0x2, "CL_QUEUE_PROFILING_ENABLE"}};
inline constexpr Vocabulary kQueueProperties{"CL_QUEUE_", "queue_prop", kQueuePropertiesNames};

inline constexpr Constant kQueueCapabilitiesNames[] = {{0x1, "CL_QUEUE_CAPABILITY_CREATE_SINGLE_QUEUE_EVENTS_INTEL"},
                                                       {0x2, "CL_QUEUE_CAPABILITY_CREATE_CROSS_QUEUE_EVENTS_INTEL"},
                                                       {0x4, "CL_QUEUE_CAPABILITY_SINGLE_QUEUE_EVENT_WAIT_LIST_INTEL"},
                                                       {0x8, "CL_QUEUE_CAPABILITY_CROSS_QUEUE_EVENT_WAIT_LIST_INTEL"},
                                                       {0x100, "CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_INTEL"},
                                                       {0x200, "CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_RECT_INTEL"},
                                                       {0x400, "CL_QUEUE_CAPABILITY_MAP_BUFFER_INTEL"},
                                                       {0x800, "CL_QUEUE_CAPABILITY_FILL_BUFFER_INTEL"},
                                                       {0x1000, "CL_QUEUE_CAPABILITY_TRANSFER_IMAGE_INTEL"},
                                                       {0x2000, "CL_QUEUE_CAPABILITY_MAP_IMAGE_INTEL"},
                                                       {0x4000, "CL_QUEUE_CAPABILITY_FILL_IMAGE_INTEL"},
                                                       {0x8000, "CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_IMAGE_INTEL"},
                                                       {0x10000, "CL_QUEUE_CAPABILITY_TRANSFER_IMAGE_BUFFER_INTEL"},
                                                       {0x1000000, "CL_QUEUE_CAPABILITY_MARKER_INTEL"},
                                                       {0x2000000, "CL_QUEUE_CAPABILITY_BARRIER_INTEL"},
                                                       {0x4000000, "CL_QUEUE_CAPABILITY_KERNEL_INTEL"},
                                                       {0x20000000, "CL_QUEUE_NO_SYNC_OPERATIONS_INTEL"}};
inline constexpr Vocabulary kQueueCapabilities{"CL_QUEUE_CAPABILITY_", "capabilities", kQueueCapabilitiesNames};

inline constexpr Constant kDeviceQueuesNames[] = {{0x1, "CL_DEVICE_QUEUE_SUPPORTED"},
                                                  {0x2, "CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT"}};
inline constexpr Vocabulary kDeviceQueues{"CL_DEVICE_QUEUE_", "capabilities", kDeviceQueuesNames};

inline constexpr Constant kCommandBuffersNames[] = {{0x1, "CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR"},
                                                    {0x2, "CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR"},
                                                    {0x4, "CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR"},
                                                    {0x8, "CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR"}};
inline constexpr Vocabulary kCommandBuffers{"CL_COMMAND_BUFFER_CAPABILITY_", "capabilities", kCommandBuffersNames};

inline constexpr Constant kMutableDispatchNames[] = {{0x1, "CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR"},
                                                     {0x2, "CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR"},
                                                     {0x4, "CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR"},
                                                     {0x8, "CL_MUTABLE_DISPATCH_ARGUMENTS_KHR"},
                                                     {0x10, "CL_MUTABLE_DISPATCH_EXEC_INFO_KHR"}};
inline constexpr Vocabulary kMutableDispatch{"CL_MUTABLE_DISPATCH_", "capabilities", kMutableDispatchNames};

inline constexpr Constant kTerminationNames[] = {{0x1, "CL_DEVICE_TERMINATE_CAPABILITY_CONTEXT_KHR"}};
inline constexpr Vocabulary kTermination{"CL_DEVICE_TERMINATE_CAPABILITY_", "terminate", kTerminationNames};

inline constexpr Constant kArmTerminationNames[] = {{0x1, "CL_DEVICE_CONTROLLED_TERMINATION_SUCCESS_ARM"},
                                                    {0x2, "CL_DEVICE_CONTROLLED_TERMINATION_FAILURE_ARM"},
                                                    {0x4, "CL_DEVICE_CONTROLLED_TERMINATION_QUERY_ARM"}};
inline constexpr Vocabulary kArmTermination{"CL_DEVICE_CONTROLLED_TERMINATION_", "terminate", kArmTerminationNames};

inline constexpr Constant kExecutionNames[] = {{0x1, "CL_EXEC_KERNEL"}, {0x2, "CL_EXEC_NATIVE_KERNEL"}};
inline constexpr Vocabulary kExecution{"CL_EXEC_", "type", kExecutionNames};

inline constexpr Constant kArmSchedulingNames[] = {{0x1, "CL_DEVICE_SCHEDULING_KERNEL_BATCHING_ARM"},
                                                   {0x2, "CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_ARM"},
                                                   {0x4, "CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_MODIFIER_ARM"},
                                                   {0x8, "CL_DEVICE_SCHEDULING_DEFERRED_FLUSH_ARM"},
                                                   {0x10, "CL_DEVICE_SCHEDULING_REGISTER_ALLOCATION_ARM"},
                                                   {0x20, "CL_DEVICE_SCHEDULING_WARP_THROTTLING_ARM"},
                                                   {0x40, "CL_DEVICE_SCHEDULING_COMPUTE_UNIT_BATCH_QUEUE_SIZE_ARM"},
                                                   {0x80, "CL_DEVICE_SCHEDULING_COMPUTE_UNIT_LIMIT_ARM"}};
inline constexpr Vocabulary kArmScheduling{"CL_DEVICE_SCHEDULING_", "scheduling controls", kArmSchedulingNames};

inline constexpr Constant kIntelFeaturesNames[] = {{0x1, "CL_DEVICE_FEATURE_FLAG_DP4A_INTEL"},
                                                   {0x2, "CL_DEVICE_FEATURE_FLAG_DPAS_INTEL"}};
inline constexpr Vocabulary kIntelFeatures{"CL_DEVICE_FEATURE_FLAG_", "features_intel", kIntelFeaturesNames};

inline constexpr Constant kInteropsNames[] = {{0x2008, "CL_GL_CONTEXT_KHR"},
                                              {0x2009, "CL_EGL_DISPLAY_KHR"},
                                              {0x200A, "CL_GLX_DISPLAY_KHR"},
                                              {0x200B, "CL_WGL_HDC_KHR"},
                                              {0x200C, "CL_CGL_SHAREGROUP_KHR"},
                                              {0x2025, "CL_CONTEXT_ADAPTER_D3D9_KHR"},
                                              {0x2026, "CL_CONTEXT_ADAPTER_D3D9EX_KHR"},
                                              {0x2027, "CL_CONTEXT_ADAPTER_DXVA_KHR"},
                                              {0x4014, "CL_CONTEXT_D3D10_DEVICE_KHR"},
                                              {0x401D, "CL_CONTEXT_D3D11_DEVICE_KHR"},
                                              {0x4026, "CL_CONTEXT_D3D9_DEVICE_INTEL"},
                                              {0x4072, "CL_CONTEXT_D3D9EX_DEVICE_INTEL"},
                                              {0x4073, "CL_CONTEXT_DXVA_DEVICE_INTEL"},
                                              {0x4097, "CL_CONTEXT_VA_API_DISPLAY_INTEL"}};
inline constexpr Vocabulary kInterops{"CL_CONTEXT_", "", kInteropsNames};

}  // namespace cldoctor::opencl

// Asks the graphics kernel. MinGW has no d3dkmthk.h, so the few structures are declared here.
#include <algorithm>
#include <array>

#include "os/adapters.hpp"
#include "os/win32.hpp"

namespace cldoctor::os {
namespace {

struct KernelAdapter {  // D3DKMT_ADAPTERINFO
  UINT handle;
  LUID luid;
  ULONG sources;
  BOOL precise_regions;
};

struct KernelAdapters {  // D3DKMT_ENUMADAPTERS2
  ULONG count;
  KernelAdapter* adapters;
};

struct AdapterQuestion {  // D3DKMT_QUERYADAPTERINFO
  UINT adapter;
  UINT kind;
  void* data;
  UINT size;
};

struct RegistryQuestion {  // D3DDDI_QUERYREGISTRY_INFO, with room for the answer
  UINT key = 1;            // the adapter's
  UINT flags = 1;          // translate the path
  wchar_t name[MAX_PATH] = L"OpenCLDriverName";
  ULONG type = REG_SZ;
  ULONG physical_adapter = 0;
  ULONG answer_size = 0;
  UINT status = 0;
  alignas(8) wchar_t answer[2048] = {};
};

}  // namespace

Strings dxgk_opencl_drivers() {
  constexpr UINT kQueryRegistry = 48;
  const auto list = system_function<LONG WINAPI(KernelAdapters*)>(L"gdi32.dll", "D3DKMTEnumAdapters2");
  const auto ask = system_function<LONG WINAPI(AdapterQuestion*)>(L"gdi32.dll", "D3DKMTQueryAdapterInfo");
  const auto close = system_function<LONG WINAPI(const UINT*)>(L"gdi32.dll", "D3DKMTCloseAdapter");
  // The loader takes this function as the sign of a Windows that answers questions on the registry.
  const bool recent = system_function<void()>(L"gdi32.dll", "D3DKMTSubmitPresentBltToHwQueue") != nullptr;
  KernelAdapters found{};
  if (!recent || !list || !ask || !close || list(&found) < 0) return {};
  std::vector<KernelAdapter> adapters(found.count);
  found.adapters = adapters.data();
  if (list(&found) < 0) return {};
  adapters.resize(std::min<std::size_t>(found.count, adapters.size()));

  Strings drivers;
  for (const KernelAdapter& adapter : adapters) {
    for (const ULONG type : std::array<ULONG, 2>{REG_SZ, REG_MULTI_SZ}) {
      RegistryQuestion registry{.type = type};
      AdapterQuestion question{adapter.handle, kQueryRegistry, &registry, sizeof registry - sizeof(wchar_t)};
      if (ask(&question) < 0) continue;
      if (registry.status == 0 && registry.answer[0]) drivers.push_back(narrow(registry.answer));
      break;
    }
    close(&adapter.handle);
  }
  return drivers;
}

}  // namespace cldoctor::os

#include "os/spawn_win32.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "os/files.hpp"

namespace cldoctor::os {
namespace {

// Backslashes are literal unless a quote follows them.
std::string quoted_argument(const std::string& argument, bool for_batch_file) {
  const char* special = for_batch_file ? " \t\v&|<>^(),;=" : " \t\n\v\"";
  if (!argument.empty() && argument.find_first_of(special) == std::string::npos) return argument;
  std::string quoted = "\"";
  std::size_t backslashes = 0;
  for (const char letter : argument) {
    if (letter == '"') quoted.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    quoted += letter;
  }
  return quoted.append(backslashes, '\\') + '"';
}

bool is_batch_file(const std::string& program) {
  return lower(program).ends_with(".bat") || lower(program).ends_with(".cmd");
}

// In the form that a program's C library splits again.
std::string command_line(const Strings& arguments) {
  Strings quoted;
  for (const std::string& argument : arguments)
    quoted.push_back(quoted_argument(argument, is_batch_file(arguments[0])));
  return join(quoted, " ");
}

// cmd.exe acts on these even between quotes.
bool is_code_to_cmd(const std::string& argument) { return argument.find_first_of("%\"\r\n") != std::string::npos; }

struct UnsafeForBatchFile : std::error_category {
  const char* name() const noexcept override { return "batch file"; }
  std::string message(int /*code*/) const override {
    return "an argument with %, a quote or a line break cannot reach a batch file as text";
  }
};

std::wstring environment_block(const Environment& environment) {
  std::string block;
  for (const auto& [name, value] : environment) block += name + '=' + value + '\0';
  return widen(block + '\0');
}

std::string exception_name(DWORD code) {
  static constexpr std::pair<DWORD, std::string_view> kNames[] = {
      {0x80000002, "EXCEPTION_DATATYPE_MISALIGNMENT"},
      {0x80000003, "EXCEPTION_BREAKPOINT"},
      {0xC0000005, "EXCEPTION_ACCESS_VIOLATION"},
      {0xC0000006, "EXCEPTION_IN_PAGE_ERROR"},
      {0xC0000008, "EXCEPTION_INVALID_HANDLE"},
      {0xC0000017, "STATUS_NO_MEMORY"},
      {0xC000001D, "EXCEPTION_ILLEGAL_INSTRUCTION"},
      {0xC000007B, "STATUS_INVALID_IMAGE_FORMAT"},
      {0xC000008E, "EXCEPTION_FLT_DIVIDE_BY_ZERO"},
      {0xC0000094, "EXCEPTION_INT_DIVIDE_BY_ZERO"},
      {0xC0000096, "EXCEPTION_PRIV_INSTRUCTION"},
      {0xC00000FD, "EXCEPTION_STACK_OVERFLOW"},
      {0xC0000135, "STATUS_DLL_NOT_FOUND"},
      {0xC0000139, "STATUS_ENTRYPOINT_NOT_FOUND"},
      {0xC000013A, "STATUS_CONTROL_C_EXIT"},
      {0xC0000142, "STATUS_DLL_INIT_FAILED"},
      {0xC0000374, "STATUS_HEAP_CORRUPTION"},
      {0xC0000409, "STATUS_STACK_BUFFER_OVERRUN"},
      {0xC0000417, "STATUS_INVALID_CRUNTIME_PARAMETER"},
      {0xC06D007E, "a delay-loaded DLL was not found"},
      {0xC06D007F, "a delay-loaded function was not found"},
      {0xE06D7363, "an uncaught C++ exception"},
      {0x20474343, "an uncaught C++ exception"},
  };
  if (const auto* known = first(kNames, [&](const auto& entry) { return entry.first == code; })) {
    return fmt::format("{} (0x{:08X})", known->second, code);
  }
  // The errors of Windows itself; exit(-1) lies outside them.
  return code >> 28U == 0xC ? fmt::format("exception 0x{:08X}", code) : "";
}

}  // namespace

Expected<Handle> spawn(const Command& command, const Spawning& how) {
  if (is_batch_file(command.arguments.at(0)) && any(command.arguments, is_code_to_cmd)) {
    static const UnsafeForBatchFile reason;
    return tl::make_unexpected(std::error_code(1, reason));
  }
  std::vector<HANDLE> inherited;
  for (const HANDLE handle : {how.standard[0], how.standard[1], how.standard[2], how.also_inherited}) {
    if (handle) add_once(inherited, handle);
  }
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<char> attributes(size);
  STARTUPINFOEXW startup{};
  startup.StartupInfo.cb = sizeof startup;
  startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK;
  startup.StartupInfo.hStdInput = how.standard[0];
  startup.StartupInfo.hStdOutput = how.standard[1];
  startup.StartupInfo.hStdError = how.standard[2];
  startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data());
  InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size);
  UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, inherited.data(),
                            inherited.size() * sizeof(HANDLE), nullptr, nullptr);

  std::wstring line = widen(command_line(command.arguments));
  std::wstring variables = environment_block(command.environment);
  const DWORD flags = how.flags | CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT;
  PROCESS_INFORMATION child{};
  const BOOL started =
      CreateProcessW(wide_path(command.arguments.at(0)).c_str(), line.data(), nullptr, nullptr, !inherited.empty(),
                     flags, variables.data(), nullptr, &startup.StartupInfo, &child);
  const DWORD error = GetLastError();
  DeleteProcThreadAttributeList(startup.lpAttributeList);
  if (!started) return windows_failure(error);

  Handle process = own(child.hProcess);
  const Handle thread = own(child.hThread);
  if (how.job && !AssignProcessToJobObject(how.job, process.get())) {
    const auto failure = windows_failure();
    TerminateProcess(process.get(), 1);
    return failure;
  }
  ResumeThread(thread.get());
  return process;
}

Exit exit_of_process(HANDLE process) {
  DWORD code = 0;
  GetExitCodeProcess(process, &code);
  std::string name = exception_name(code);
  return {name.empty() ? Exit::How::exited : Exit::How::killed, static_cast<int>(code), std::move(name)};
}

std::string signal_name(int number) { return exception_name(static_cast<DWORD>(number)); }

void forget_variable(const char* name) { SetEnvironmentVariableA(name, nullptr); }

std::optional<std::string> find_program(const std::string& name, const Environment& environment) {
  const bool is_path = name.find_first_of("/\\:") != std::string::npos;
  Strings suffixes = {".com", ".exe", ".bat", ".cmd"};
  if (any(suffixes, [&](const std::string& suffix) { return lower(name).ends_with(suffix); })) suffixes = {""};
  for (const std::string& element : is_path ? Strings{""} : split(value_of(environment, "PATH"), ';')) {
    const std::string folder = replace_all(element, "\"", "");
    if (!is_path && folder.empty()) continue;
    for (const std::string& suffix : suffixes) {
      const std::wstring path = wide_path(join_path(folder, name + suffix));
      const DWORD attributes = GetFileAttributesW(path.c_str());
      if (attributes == INVALID_FILE_ATTRIBUTES || (attributes & FILE_ATTRIBUTE_DIRECTORY)) continue;
      return text_from([&](wchar_t* text, DWORD size) { return GetFullPathNameW(path.c_str(), size, text, nullptr); });
    }
  }
  return std::nullopt;
}

std::string own_executable() { return module_path(nullptr); }

void exit_now(int status) {
  for (;;) TerminateProcess(GetCurrentProcess(), static_cast<UINT>(status));
}

}  // namespace cldoctor::os

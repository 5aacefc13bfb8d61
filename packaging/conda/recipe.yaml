# rattler-build build --recipe packaging/conda
package:
  name: cldoctor
  version: 0.1.0

source:
  path: ../..

build:
  # conda's compiler writes a search path into every binary. In the probe it would change which libraries the drivers
  # under test get.
  script:
    - CMAKE_GENERATOR=Ninja ${{ PYTHON }} -m pip install . --no-deps --no-build-isolation -v
    - patchelf --remove-rpath $PREFIX/bin/cldoctor $PREFIX/lib/libcldoctor.so* $PREFIX/lib/cldoctor/*.so*
  dynamic_linking:
    binary_relocation: false

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake >=3.22
    - ninja
    - patchelf
  host:
    - python
    - pip
    - scikit-build-core >=0.11
    - cli11
    - cpp-expected
    - fmt
    - nlohmann_json
    - opencl-headers
  run:
    - python
  ignore_run_exports:
    # Headers alone, or linked statically. A newer libstdc++ in the environment would change the patient.
    by_name: [fmt, libgcc, libstdcxx]

tests:
  - script:
      - cldoctor --version
      - cldoctor explain -1001
      - test "$(patchelf --print-rpath "$PREFIX/bin/cldoctor")" = ""
    requirements:
      run: [patchelf]
  - python:
      imports: [cldoctor]

about:
  summary: Finds out why OpenCL cannot see or use a device, and mends it
  license: MIT
  license_file: [LICENSE, packaging/third-party-licenses.md]

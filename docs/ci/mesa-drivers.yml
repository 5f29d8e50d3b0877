# GitLab: the gate on Mesa's drivers, with no GPU. The image must have litmus installed, and the job
# `build` must leave a build tree in _build, configured with
#   -Dvulkan-drivers=amd,nouveau,freedreno -Dtools=drm-shim -Dbuildtype=debugoptimized
# Record each expected file on a commit that you trust, as ../ci.md shows.
litmus-nir:
  stage: test
  needs: [build]
  parallel:
    matrix:
      - DRIVER: radv
        GPU: [navi21, navi31]
      - DRIVER: nvk
        GPU: "172"
      - DRIVER: turnip
        GPU: "630"
  script:
    - >-
      litmus run --suite gate --compiler "$DRIVER:_build" --gpu "$GPU"
      --baseline "expected-$DRIVER-$GPU.csv" --junit junit.xml --html report.html
  artifacts:
    when: always
    paths: [report.html]
    reports:
      junit: junit.xml

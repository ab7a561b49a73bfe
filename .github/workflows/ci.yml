name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with: {python-version: "3.11"}
      - run: python dev.py test tests
      - run: python dev.py run -b torch -b onnxruntime --seed 7 --sample 12
      - run: python dev.py run -b torch --seed 8 --sample 24
        env: {ATEN_CPU_CAPABILITY: default, ONEDNN_MAX_CPU_ISA: SSE41}

  static:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with: {python-version: "3.11"}
      - run: pip install tox
      - run: tox -e lint,types,lowest,published-kernels,quantisers,choices

  backend:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        backend:
          - numpy
          - torch
          - onnxruntime
          - jax
          - paddle
          - mindspore
          - openvino
          - tract
          - opencv
          - onnx-rewriter
          - onnxruntime-training
          - onnx-backend
          - onnx-reference
          - torch-compile
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with: {python-version: "3.11"}
      - run: pip install tox
      - run: tox -e ${{ matrix.backend }}
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: results-${{ matrix.backend }}
          path: reports/${{ matrix.backend }}/results.json

  report:
    needs: backend
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with: {python-version: "3.11"}
      - run: pip install -c constraints.txt .
      - uses: actions/download-artifact@v8
        with: {pattern: results-*, path: results}
      - run: opconform report results/*/results.json --out reports
      - if: always()
        run: cat reports/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v7
        with: {name: report, path: reports}

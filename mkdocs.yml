# `make docs` builds the manual into build/site. It loads nothing from other hosts, and works from disk.
site_name: midline
site_description: Principal curves for cells, tracks and trees, in Python, R and on the command line
site_dir: build/site

exclude_docs: |
  *.py
  __pycache__/
  /requirements.txt
  /rules.mk

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false
  logo: theme/logo.svg
  favicon: theme/logo.svg
  palette:
    primary: custom
    accent: custom
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections
    - search.highlight

extra_css:
  - theme/midline.css

extra:
  polyfills:
    - theme/iframe-worker.js

markdown_extensions:
  - admonition
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3

plugins:
  - search:
      # So that "pseudotime" finds midline.tl.pseudotime.
      separator: '[\s\-.,:()=\[\]"`/]+'
  - offline
  - mkdocstrings:
      handlers:
        python:
          paths: [python]
          options:
            allow_inspection: false
            docstring_style: google
            docstring_section_style: list
            members_order: source
            separate_signature: true
            line_length: 88
            show_root_heading: true
            show_source: false
            show_bases: false

nav:
  - Home: index.md
  - Guides:
      - Tutorial: tutorial.md
  - Understanding a fit:
      - Can I trust this curve?: trust.md
      - What a fit does and does not show: ideas.md
      - Method: method.md
      - Benchmarks: benchmarks.md
  - Topics:
      - Single cells: single-cell.md
      - Branching lineages: lineages.md
      - Trends and comparisons: trends.md
      - Tracks, maps and shapes: tracks.md
      - Data beyond memory: large-data.md
      - The classic algorithm: classic.md
  - Reference:
      - Python:
          - Overview: python.md
      - R: r.md
      - Command line: command-line.md
      - C++: cpp.md
      - Curve and tree files: curve-file.md
  - Contributing:
      - Architecture: architecture.md
      - Development: development.md

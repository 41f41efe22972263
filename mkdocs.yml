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
  - pymdownx.snippets:
      base_path: !relative $config_dir
      check_paths: true
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3

hooks:
  - docs/theme/changelog.py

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
            line_length: 1000  # the stylesheet wraps signatures
            show_root_heading: true
            show_source: false
            show_bases: false
            heading_level: 3
            inherited_members: true
            show_labels: false
            show_root_members_full_path: true
            # The methods named here serve midline's other interfaces.
            filters: ["!^_", "^__call__$", "!^(advised|describe)$"]
            docstring_options:
              warn_missing_types: false
            extensions: [docs/python/readable.py]

nav:
  - Home: index.md
  - Install: install.md
  - Changelog: changelog.md
  - Guides:
      - Order cells: guides/order-cells.md
      - Follow branches: guides/follow-branches.md
      - Average tracks: guides/average-tracks.md
      - Switch from princurve: guides/from-princurve.md
      - Switch from slingshot: guides/from-slingshot.md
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
          - Curves: python/curves.md
          - Checks: python/checks.md
          - Lineages: python/lineages.md
          - Trends: python/trends.md
          - AnnData: python/anndata.md
          - Plots: python/plots.md
          - Classic: python/classic.md
      - R: r.md
      - Command line: command-line.md
      - C++: cpp.md
      - Curve and tree files: curve-file.md
  - Contributing:
      - Architecture: architecture.md
      - Development: development.md

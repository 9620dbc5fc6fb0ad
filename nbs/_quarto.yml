project:
  type: website
  output-dir: _docs

execute:
  enabled: false

format:
  html:
    # The default theme and the browser's own MathML fetch nothing from the network.
    html-math-method: mathml
    css: styles.css
    toc: true
    lang: en-GB

website:
  title: logit_nb
  page-navigation: true
  sidebar:
    style: docked
    search: true
    collapse-level: 2
    contents:
      - index.ipynb
      - section: Part I, the climb
        contents:
          - 01_model.ipynb
          - 02_likelihood.ipynb
          - 03_batch.ipynb
          - 04_stochastic.ipynb
          - 05_improved.ipynb
          - 06_missing.ipynb
          - 07_evaluation.ipynb
          - 08_book.ipynb
      - section: Part II, the exact fit
        contents:
          - 09_newton.ipynb
          - 10_inference.ipynb
          - 11_separation.ipynb
          - 12_penalties.ipynb
          - 13_multiclass.ipynb
          - 14_scale.ipynb
          - 15_your_data.ipynb
      - reference.ipynb
      - benchmarks.ipynb
      - section: The machinery
        contents:
          - section: Engine
            contents: engine/**.ipynb
          - section: Data
            contents: data/*.ipynb
          - section: Labs and figures
            contents: ui/*.ipynb

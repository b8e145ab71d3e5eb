<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-perceptron-project">
    <comment>Perceptron project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="perceptron-gui"/>
    <glob pattern="*.perceptron"/>
  </mime-type>
</mime-info>

<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tcml-lesson">
    <comment>TCML lesson</comment>
    <sub-class-of type="application/json"/>
    <icon name="tcml"/>
    <glob pattern="*.tcml"/>
  </mime-type>
</mime-info>

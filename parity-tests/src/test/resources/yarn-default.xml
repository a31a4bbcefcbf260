<?xml version="1.0" encoding="UTF-8"?>
<!-- Empty for the reason given in core-default.xml. -->
<configuration/>

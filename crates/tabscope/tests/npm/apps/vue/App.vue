<script setup>
import Counter from './Counter.vue';
</script>

<template>
  <Counter step="two" />
</template>
